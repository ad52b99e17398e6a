/** The values that were used last, up to a total size. The newest is kept whatever its size. */
export class Recent<Value> {
  private readonly entries = new Map<string, { value: Value; size: number }>();

  constructor(private readonly room: number) {}

  get(key: string): Value | undefined {
    const entry = this.entries.get(key);
    if (entry && this.entries.delete(key)) this.entries.set(key, entry);
    return entry?.value;
  }

  set(key: string, value: Value, size: number): void {
    this.entries.delete(key);
    let total = [...this.entries.values()].reduce((sum, entry) => sum + entry.size, size);
    for (const [oldest, entry] of this.entries) {
      if (total <= this.room) break;
      this.entries.delete(oldest);
      total -= entry.size;
    }
    this.entries.set(key, { value, size });
  }
}
