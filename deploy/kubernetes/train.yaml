# Trains a network on the workers of workers.yaml. If the pod is evicted, the next resumes the run.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: drop7-train
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: drop7-train
spec:
  backoffLimit: 50
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: train
          image: drop7
          imagePullPolicy: IfNotPresent
          args:
            [train, --out, /results/network.d7n, --moves, "1000000000", --budget, "16", --round-games, "1024",
             --threads, "4", --worker, "drop7-workers:7707", --svg, /results/curve.svg, --log-json]
          env:
            - name: DROP7_CODE
              valueFrom:
                secretKeyRef: {name: drop7, key: code}
          volumeMounts:
            - {name: results, mountPath: /results}
          resources:
            requests: {cpu: "4", memory: 1Gi}
            limits: {cpu: "4", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      volumes:
        - name: results
          persistentVolumeClaim: {claimName: drop7-train}
