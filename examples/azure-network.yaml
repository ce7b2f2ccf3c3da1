# A network in two zones, for `espalier run infrastructure` and `espalier infra plan`. Fill in the Secret first.
# To remove it, run `kubectl delete infrastructure network -n demo` before `kubectl delete -f`:
# that delete needs the Secret and the Cluster, and hangs without them.
apiVersion: v1
kind: Namespace
metadata:
  name: demo # also the name of the resource group
---
apiVersion: v1
kind: Secret
metadata:
  name: azure
  namespace: demo
stringData:
  subscriptionID: ""
  tenantID: ""
  clientID: ""
  clientSecret: ""
---
apiVersion: extensions.gardener.cloud/v1alpha1
kind: Cluster
metadata:
  name: demo
spec:
  cloudProfile: {}
  shoot:
    spec:
      networking:
        nodes: 10.250.0.0/16
        pods: 100.96.0.0/11
        services: 100.64.0.0/13
---
apiVersion: extensions.gardener.cloud/v1alpha1
kind: Infrastructure
metadata:
  name: network
  namespace: demo
  annotations:
    azure.provider.extensions.gardener.cloud/use-flow: "true"
spec:
  type: azure
  region: westeurope
  secretRef:
    name: azure
    namespace: demo
  providerConfig:
    apiVersion: azure.provider.extensions.gardener.cloud/v1alpha1
    kind: InfrastructureConfig
    zoned: true
    networks:
      vnet:
        cidr: 10.250.0.0/16
      zones:
        - name: 1
          cidr: 10.250.0.0/19
          natGateway:
            enabled: true
        - name: 2
          cidr: 10.250.32.0/19
