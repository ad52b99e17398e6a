/** Hands a file to the browser as a download. */
export function save(name: string, content: Blob): void {
  const link = Object.assign(document.createElement('a'), { download: name });
  link.href = URL.createObjectURL(content);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
