// As scripts for the Connected Spaces Platform are written.
import * as CSP from "CSP";

const [light] = ThisEntity.getLightComponents();
const [button] = ThisEntity.getButtonComponents();
let clicks = 0;

globalThis.onClick = (_message, params) => {
  const { id, cid } = JSON.parse(params);
  if (id === ThisEntity.id && cid === button.id) {
    const [, ...rest] = light.color;
    light.color = [0.5, ...rest];
    light.isVisible = !light.isVisible;
    button.labelText = `${++clicks} 💡 on ${TheEntitySystem.getEntityById(id)?.name}`;
    CSP.Log(`clicked ${cid}`);
  }
};

ThisEntity.subscribeToMessage("entityClick", "onClick");
