import * as CSP from "CSP";

const [sampler] = ThisEntity.getComponents(808) as unknown as { count: number }[];

ThisEntity.claimScriptOwnership();
ThisEntity.subscribeToMessage("knock", (message, params) => {
  sampler.count += JSON.parse(params).times;
  CSP.Log(`heard a ${message}`);
});
ThisEntity.subscribeToMessage("kick", () => {
  throw new Error("ouch");
});
