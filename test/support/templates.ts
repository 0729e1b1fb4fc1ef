import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseAst } from "vitest/node";

/** Returns a map from each `t` template in the compiled code to the first source file that contains it. */
export function extractTemplates() {
  const fileByTemplate = new Map();
  const collectTemplates = (node, file) => {
    if (node?.type === "TaggedTemplateExpression" && node.tag.name === "t") {
      const template = node.quasi.quasis
        .map(({ value }, index) => `${index ? `{${index - 1}}` : ""}${value.cooked}`)
        .join("");
      if (!fileByTemplate.has(template)) fileByTemplate.set(template, file);
    }
    if (typeof node === "object") for (const child of Object.values(node ?? {})) collectTemplates(child, file);
  };
  for (const directory of ["commands", "src"]) {
    for (const file of readdirSync(directory, { recursive: true, encoding: "utf8" })
      .filter((name) => name.endsWith(".ts"))
      .sort()) {
      collectTemplates(
        parseAst(readFileSync(join("dist", directory, file.replace(/ts$/, "js")), "utf8")),
        join(directory, file),
      );
    }
  }
  return fileByTemplate;
}
