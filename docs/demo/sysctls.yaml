apiVersion: v1
kind: Pod
metadata:
  name: sysctls
spec:
  securityContext:
    sysctls:
      - name: net.ipv4.ip_unprivileged_port_start
        value: "0"
  containers:
    - name: app
      image: registry.example/app:1
