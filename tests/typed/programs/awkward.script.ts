// In ES5's syntax, so that it runs with only its types erased. It moves its entity if all is well.
function check(holds: boolean): void {
  if (!holds) {
    throw new Error("a check failed");
  }
}

function refuses(mistake: () => void): void {
  try {
    mistake();
  } catch (error) {
    check((error as Syntity.Refusal).status.length > 0);
    return;
  }
  check(false);
}

const kinds = ThisEntity.addComponent("Kinds");
const texts = ThisEntity.ensureComponent('com.example/Te"xts');
const members = ThisEntity.addComponent("Members");
kinds.tint = [0, 0.5, 1];
members.name = 2;
ThisEntity.addComponent("DistortionAudioEffect").mode = 1;
ThisEntity.addComponent("Größe");
ThisEntity.addComponent("a b");
check(ThisEntity.getKindsComponents()[0] === kinds && members.name === 2);
check(ThisEntity["geta bComponents"]().length === 1 && ThisEntity.getCameraComponents().length < 1);
check(ThisEntity.getComponents("Sized").length === 1);

function assignText(): void {
  // @ts-expect-error: a float takes no string
  kinds.gain = "loud";
}
refuses(assignText);

function assignHidden(): void {
  // @ts-expect-error: it is not scriptable
  texts.hidden = 1;
}
refuses(assignHidden);

function turnUp(step: Syntity.Step): void {
  if (step.rows.length > 0) {
    (step.rows[0] as Syntity.Row).Kinds.gain = step.dt;
  }
}

function finish(z: number): void {
  CSP.Log(kinds.gain);
  ThisEntity.position = [1, 2, z];
}

TheEntitySystem.addSystem(turnUp, { query: { write: ["Kinds"] } });
setTimeout(finish, 0, 3);
