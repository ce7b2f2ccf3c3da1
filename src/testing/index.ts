export { type ControlPlane, type ControlPlaneOptions, startControlPlane } from "./control-plane.ts";
export { writeKubeconfig } from "./kubeconfig.ts";
export { kubectlPath } from "./programs.ts";
