// What a visitor downloads.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

export default {
  bundle({ row }) {
    const script = readFileSync(new URL("../../www/dist/starwheel.js", import.meta.url));
    const kilobytes = gzipSync(script, { level: 9 }).length / 1000;
    const quality = `${kilobytes.toFixed(0)} KB`;
    row({ work: "starwheel.js, gzipped", target: "200 KB", quality, kilobytes });
  },
};
