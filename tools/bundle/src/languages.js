// Monaco has neither TOML nor diff, and its JSON comes only with a language server.
import { languages } from "monaco-editor/editor";

const QUOTED = /"(?:[^"\\]|\\.)*"/;

languages.register({ id: "json", extensions: [".json", ".jsonc", ".jsonl", ".ipynb", ".webmanifest"] });
languages.setMonarchTokensProvider("json", {
  quoted: QUOTED,
  tokenizer: {
    root: [
      [/@quoted(?=\s*:)/, "type"],
      [/@quoted/, "string"],
      [/-?\d[\d.eE+-]*/, "number"],
      [/\b(?:true|false|null)\b/, "keyword"],
      [/\/\/.*/, "comment"],
    ],
  },
});

languages.register({ id: "toml", extensions: [".toml"], filenames: ["Cargo.lock", "uv.lock", "poetry.lock"] });
languages.setMonarchTokensProvider("toml", {
  quoted: QUOTED,
  tokenizer: {
    root: [
      [/#.*/, "comment"],
      [/^\s*\[\[?[^\],]+\]\]?(?=\s*(?:#|$))/, "keyword"],
      [/(?:[\w.-]+|@quoted)(?=\s*=)/, "type"],
      [/"""|'''/, "string", "@long.$0"],
      [/@quoted|'[^']*'/, "string"],
      [/\b(?:true|false)\b/, "keyword"],
      [/[+-]?\d[\w:.+-]*/, "number"],
    ],
    long: [
      [/"""|'''/, { cases: { "$0==$S2": { token: "string", next: "@pop" }, "@default": "string" } }],
      [/[^"']+|./, "string"],
    ],
  },
});

languages.register({ id: "diff", extensions: [".diff", ".patch"] });
languages.setMonarchTokensProvider("diff", {
  tokenizer: {
    root: [
      [/^(?:diff |index |--- |\+\+\+ |\\).*/, "comment"],
      [/^@@.*/, "keyword"],
      [/^\+.*/, "inserted"],
      [/^-.*/, "deleted"],
      [/.+/, ""],
    ],
  },
});
