apiVersion: apps/v1
kind: Deployment
metadata:
  name: drop7-workers
spec:
  selector:
    matchLabels: {app: drop7-worker}
  template:
    metadata:
      labels: {app: drop7-worker}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "7708"
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 5
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: drop7
          imagePullPolicy: IfNotPresent
          args: [worker, --threads, "2", --no-mdns, --metrics, "0.0.0.0:7708", --log-json]
          env:
            - name: DROP7_CODE
              valueFrom:
                secretKeyRef: {name: drop7, key: code}
          ports:
            - {name: grpc, containerPort: 7707}
            - {name: http, containerPort: 7708}
          # The kubelet cannot do mutual TLS, so it probes the plain port.
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 3
          resources:
            requests: {cpu: "2", memory: 384Mi}
            limits: {cpu: "2", memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
---
# Headless, so that `--worker drop7-workers:7707` resolves to every pod.
apiVersion: v1
kind: Service
metadata:
  name: drop7-workers
spec:
  clusterIP: None
  selector: {app: drop7-worker}
  ports:
    - {name: grpc, port: 7707}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: drop7-workers
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: drop7-workers}
  minReplicas: 2
  maxReplicas: 32
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
