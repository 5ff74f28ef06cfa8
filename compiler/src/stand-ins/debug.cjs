// For debug.
module.exports = () => Object.assign(() => {}, { enabled: false });
