// What the player tells a reader besides an error: what a change has cost, and the way back.

export interface Offer {
  label: string;
  take: () => void;
}

export interface Notice {
  text: string;
  offer: Offer;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}
