// What the player tells a reader besides an error: what a change has cost, and the way back.

export interface Offer {
  label: string;
  take: () => void;
}

export interface Notice {
  text: string;
  offer: Offer;
}
