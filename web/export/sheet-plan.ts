// The heights of a sheet's bands. A band is a row of panes, the captions, the table or the source.

export interface Band {
  /** The height that a row of panes is laid out for. Undefined where the content alone decides. */
  offered: number | undefined;
  /** The height that it takes, with its title and the gap below. */
  height: number;
  /** How much more than the offer a pane needed. */
  excess: number;
}

/** Lays the sheet out with these offers, or with the usual ones, and tells what each band took. */
export type Survey = (offers: readonly (number | undefined)[]) => Promise<Band[]>;

const LOWEST_PANE = 60;

const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);

/** Bands that hold either of two steps. */
export function roomForBoth(one: Band[], other: Band[]): Band[] {
  return other.map((band, index) => {
    const rival = one[index];
    return rival && rival.height > band.height ? rival : band;
  });
}

/**
 * Bands that come to `total`, less `margin`. Rows of panes share what the others leave, in their
 * usual proportions. A row that needs more than its share takes that from the remaining rows.
 * Where even the lowest rows do not fit, the bands come to more.
 */
export async function fitBands(survey: Survey, total: number, margin: number): Promise<Band[]> {
  let bands = await survey([]);
  let elastic = bands.flatMap(({ offered }, index) => (offered === undefined ? [] : index));
  for (;;) {
    const offers = bands.map(({ offered }) => offered);
    const shares = elastic.map((index) => offers[index] ?? 0);
    const fixed = bands.map(({ height, offered = 0, excess }, index) =>
      elastic.includes(index) ? height - offered - excess : height,
    );
    if (elastic.length === 0) return bands;
    const room = Math.max(total - margin - sum(fixed), elastic.length * LOWEST_PANE);
    // In proportion where that leaves each row enough, and else equally.
    const even = (room * Math.min(...shares)) / sum(shares) < LOWEST_PANE;
    for (const [place, index] of elastic.entries()) {
      offers[index] = Math.floor(
        even ? room / shares.length : (room * (shares[place] ?? 0)) / sum(shares),
      );
    }
    bands = await survey(offers);
    const content = elastic.filter((index) => bands[index]?.excess === 0);
    if (content.length === elastic.length) return bands;
    elastic = content;
  }
}
