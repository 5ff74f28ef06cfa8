// For @babel/helper-compilation-targets. The one target has none of the newer syntax.
export const isRequired = () => true;
