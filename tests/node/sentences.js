// Whether the sentences of a run's `say` ops are shown.
export const saysOf = (session) => session.timeline.ops.filter((op) => op.name === 'say');

/** For each variant, whether this `say` appears as written. */
export async function shownAt(session, say) {
  await session.seek(say.end);
  const snapshot = session.snapshot();
  return (snapshot.variants ?? [snapshot]).map(({ caption }) => say.text === `say "${caption}"`);
}
