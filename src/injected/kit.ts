// What the engine lends to the widget script, which is bundled apart and must share the engine's state.
export { checkedOf, isDisabled, isEditingHost, isReadOnly, nameOf, roleOf } from "./aria.js";
export { BUTTON, dialogAround, fieldsOf, groupAround, textAround, textOf } from "./control-facts.js";
export { allRoots } from "./dom.js";
export { readField } from "./fields.js";
export { heldElement, heldOrGone, hold } from "./handles.js";
export { askHook } from "./hook-channel.js";
export { identityOf } from "./identity.js";
export { freshenTree, nodeFor } from "./observation.js";
export { Refusal } from "./refusal.js";
export { layerBeside, looksLikeTags } from "./route.js";
export { forgetRows, rowsOf } from "./rows.js";
export { masked, quotesSecret, takeScreenedTree } from "./screening.js";
export { nextFrame } from "./waits.js";
export { isPassword, labelsOf, trueValue } from "./world.js";
