"use strict";
// Teaches the editor of JupyterLab 4 and Notebook 7 to colour and indent Rhai.
//
// JupyterLab loads an extension as a container of webpack's module federation: it calls `init` with the modules that it
// shares, and then `get`. This one needs only shared modules, so it has no build.

(() => {
  /**
   * @typedef {{ closer: string, indent: number }} Opening
   *   A bracket, string or comment that is still open: what ends it, and the indentation of the line that began it.
   * @typedef {{ open: Opening[] }} State
   */

  const KEYWORDS = new Set(
    `as break catch const continue do else export fn for global if import in let loop private return switch this throw
     try until while`.split(/\s+/),
  );

  /** @type {Record<string, string>} */
  const CLOSERS = { "(": ")", "[": "]", "{": "}", "`": "`", "/*": "*/" };

  /**
   * Reads one token from CodeMirror's `StringStream`, and gives its style.
   * @param {any} stream
   * @param {State} state
   */
  function token(stream, { open }) {
    const closer = open.at(-1)?.closer;
    /** @param {string} opener */
    const begin = (opener) => open.push({ closer: CLOSERS[opener], indent: stream.indentation() });
    if (closer === "*/") {
      if (stream.match("*/")) open.pop();
      else if (stream.match("/*")) begin("/*");
      else stream.next();
      return "comment";
    }
    if (closer === "`") {
      if (stream.match("${")) {
        begin("{");
        return null;
      }
      if (stream.next() === "`") open.pop();
      return "string";
    }
    if (stream.match(/^\/\/.*/)) return "comment";
    if (stream.match(/^("(\\.|[^"\\])*"?|'(\\.|[^'\\])*'?)/)) return "string";
    if (stream.match(/^(0[box][\da-f_]+|\d[\d_]*(\.\d[\d_]*)?(e[-+]?\d+)?)/i)) return "number";
    if (stream.match(/^(true|false)\b/)) return "bool";
    if (stream.match(/^\w+/)) return KEYWORDS.has(stream.current()) ? "keyword" : "variableName";
    if (!stream.match("/*")) stream.next();
    const mark = stream.current();
    if (mark in CLOSERS) begin(mark);
    else if (mark === closer) open.pop();
    return mark === "`" ? "string" : mark === "/*" ? "comment" : /[-+*/%<>=!&|^?]/.test(mark) ? "operator" : null;
  }

  const RHAI = {
    name: "rhai",
    token,
    startState: () => ({ open: [] }),
    /** @param {State} state */
    copyState: ({ open }) => ({ open: [...open] }),
    /**
     * A line goes one level deeper than the line that holds its bracket. In a string, spaces would be text.
     * @param {State} state
     * @param {string} line
     * @param {{ unit: number }} context
     */
    indent({ open }, line, { unit }) {
      const inner = open.at(-1);
      if (inner === undefined || inner.closer === "`") return 0;
      return inner.indent + (line.startsWith(inner.closer) ? 0 : unit);
    },
    languageData: {
      indentOnInput: /^\s*[)\]}]$/,
      commentTokens: { line: "//", block: { open: "/*", close: "*/" } },
      closeBrackets: { brackets: ["(", "[", "{", '"', "'", "`"] },
    },
  };

  /** Each module's versions, by its name. @type {Record<string, Record<string, { get: () => any }>>} */
  let shared = {};

  /** @param {string} name */
  const load = async (name) => (await Object.values(shared[name])[0].get())();

  async function get() {
    const { IEditorLanguageRegistry } = await load("@jupyterlab/codemirror");
    const { LanguageSupport, StreamLanguage } = await load("@codemirror/language");
    const plugin = {
      id: "heurpad:rhai",
      autoStart: true,
      requires: [IEditorLanguageRegistry],
      /** @type {(app: unknown, languages: { addLanguage: (language: object) => void }) => void} */
      activate: (_, languages) =>
        languages.addLanguage({
          name: "Rhai",
          mime: "text/x-rhai",
          extensions: ["rhai"],
          load: async () => new LanguageSupport(StreamLanguage.define(RHAI)),
        }),
    };
    return () => ({ __esModule: true, default: plugin });
  }

  const page = /** @type {any} */ (window);
  page._JUPYTERLAB ??= {};
  page._JUPYTERLAB.heurpad = { init: (/** @type {typeof shared} */ modules) => void (shared = modules), get };
})();
