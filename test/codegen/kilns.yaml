apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: kilns.pottery.example.com
spec:
  group: pottery.example.com
  scope: Namespaced
  names: { kind: Kiln, plural: kilns }
  versions:
    - name: v1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          type: object
          description: A kiln.
          required: [spec]
          properties:
            spec:
              type: object
              required: [fuel, degrees]
              oneOf: [{ required: [cone] }, { required: [shelves] }]
              properties:
                fuel: { type: string, enum: [gas, wood], description: What it burns. }
                degrees: { type: integer, default: 900 }
                cone: { x-kubernetes-int-or-string: true, anyOf: [{ type: integer }, { type: string }] }
                note: { type: string, nullable: true }
                shelves:
                  type: array
                  items: &shelf
                    type: object
                    properties:
                      height: { type: number, default: 1 }
                spares: { type: object, additionalProperties: *shelf }
                extra: { x-kubernetes-preserve-unknown-fields: true }
                manual:
                  { type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true }
                door-seal: { type: object, nullable: true, properties: { "2nd": { type: boolean } } }
                door:
                  type: object
                  required: [motion]
                  anyOf:
                    - { required: [hinges, handle], properties: { motion: { enum: [swing] } } }
                    - { required: [rail], properties: { motion: { enum: [slide, lift] } } }
                  properties:
                    motion: { type: string, enum: [swing, slide, lift] }
                    hinges: { type: integer, default: 2 }
                    handle: { type: string, nullable: true }
                    rail: { type: object, properties: { length: { type: number } } }
                vent:
                  type: object
                  oneOf: [{ not: { required: [size] } }, { required: [size] }]
                  properties:
                    size: { type: number }
                doorSeal: { type: object, properties: { class: { type: string } } }
            status:
              type: object
              properties:
                observedGeneration: { type: integer }
                degrees: { type: integer }
    - name: v1beta1
      served: true
      storage: false
      deprecated: true
      schema: { openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true } }
    - name: v1alpha1
      served: false
      storage: false
      schema: { openAPIV3Schema: { type: object } }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: kilnspecs.pottery.example.com
spec:
  group: pottery.example.com
  scope: Cluster
  names: { kind: KilnSpec, plural: kilnspecs }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            maker: { type: string }
