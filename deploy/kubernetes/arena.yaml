# A large arena in 20 shards. Each saves to the shared volume, and resumes there if it is evicted.
# Afterwards, wherever the volume is mounted: drop7 arena --merge shard-*.json
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: drop7-arena
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: drop7-arena
spec:
  completionMode: Indexed
  completions: 20
  parallelism: 20
  backoffLimitPerIndex: 5
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: arena
          image: drop7
          imagePullPolicy: IfNotPresent
          args:
            [arena, --games, "20000", --time, 10ms, --threads, "2", --local,
             --shard, "$(JOB_COMPLETION_INDEX)/20", --save, "/results/shard-$(JOB_COMPLETION_INDEX).json"]
          volumeMounts:
            - {name: results, mountPath: /results}
          resources:
            requests: {cpu: "2", memory: 256Mi}
            limits: {cpu: "2", memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      volumes:
        - name: results
          persistentVolumeClaim: {claimName: drop7-arena}
