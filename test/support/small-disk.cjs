// Preloaded, this makes the working directory a disk of DISK_BYTES: a write takes what fits, and then fails.
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");

const { writeSync } = fs;
const sizeOf = (name) => fs.statSync(name, { throwIfNoEntry: false })?.size ?? 0;
const used = () => fs.readdirSync(".", { recursive: true }).reduce((sum, name) => sum + sizeOf(name), 0);

fs.writeSync = (descriptor, bytes, offset = 0, ...rest) => {
  if (descriptor <= 2) return writeSync(descriptor, bytes, offset, ...rest);
  const room = Number(process.env.DISK_BYTES) - used();
  if (room <= 0)
    throw Object.assign(new Error("ENOSPC: no space left on device, write"), { code: "ENOSPC", syscall: "write" });
  return writeSync(descriptor, bytes, offset, Math.min(room, bytes.length - offset));
};

fs.writeFileSync = (file, content) => {
  const [descriptor, bytes] = [fs.openSync(file, "w"), Buffer.from(content)];
  try {
    for (let written = 0; written < bytes.length; ) written += fs.writeSync(descriptor, bytes, written);
  } finally {
    fs.closeSync(descriptor);
  }
};
syncBuiltinESMExports();
