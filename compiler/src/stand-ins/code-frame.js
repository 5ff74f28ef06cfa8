// For @babel/code-frame. Faults name their line, and do not quote it.
export const codeFrameColumns = () => "";
