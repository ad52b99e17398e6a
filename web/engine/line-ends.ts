// The same text, whichever editor saved it.

export const withPlainLineEnds = (text: string): string => text.replace(/\r\n?/g, '\n');

/** With \n for line ends, and no byte-order mark. */
export const normalised = (text: string): string => withPlainLineEnds(text.replace(/^\uFEFF/, ''));
