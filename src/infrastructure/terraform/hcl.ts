/** Any text as a string in Terraform's language. Escapes are decoded after templates, so `${` and `%{` stay text. */
export function hclString(text: string): string {
  const escaped = text.replaceAll(/[^\w ./:|,()=<>-]/gu, (character) => {
    const code = (character.codePointAt(0) ?? 0).toString(16);
    return code.length > 4 ? `\\U${code.padStart(8, "0")}` : `\\u${code.padStart(4, "0")}`;
  });
  return `"${escaped}"`;
}
