/** Datetimes and durations, spelled exactly and as a filter reads them. */
import type { DType } from "deckle";

const SECONDS: Record<string, bigint> = { W: 604800n, D: 86400n, h: 3600n, m: 60n, s: 1n };
const DECIMALS: Record<string, number> = { ms: 3, us: 6, ns: 9 };
const DAY = 86400n;

const unitOf = (dtype: DType) => /\[(.*)\]/.exec(dtype)?.[1] ?? "";

/** How many of a time type's ticks make a second, or 1 if a tick is longer. */
export const ticksPerSecond = (dtype: DType) => 10n ** BigInt(DECIMALS[unitOf(dtype)] ?? 0);

/** A datetime in the milliseconds of a `Date`, for drawing. */
export function millisecondsOf(ticks: number, dtype: DType): number {
  const unit = unitOf(dtype);
  if (unit === "Y" || unit === "M") return Date.UTC(1970, unit === "Y" ? 12 * ticks : ticks);
  return (1000 * ticks * Number(SECONDS[unit] ?? 1n)) / Number(ticksPerSecond(dtype));
}

/** Whole seconds, rounded down, and the decimals that follow them. */
function inSeconds(ticks: bigint, dtype: DType): [bigint, string] {
  const [unit, perSecond] = [unitOf(dtype), ticksPerSecond(dtype)];
  const fraction = ((ticks % perSecond) + perSecond) % perSecond;
  const decimals = fraction ? `.${`${fraction}`.padStart(DECIMALS[unit] ?? 0, "0")}` : "";
  return [((ticks - fraction) / perSecond) * (SECONDS[unit] ?? 1n), decimals];
}

const clock = (seconds: number) => new Date(seconds * 1000).toISOString().slice(11, 19);

/** Such as `01:10:25` or `-3 days 00:00:00.500`, where the sign is that of the whole. */
export function formatDuration(ticks: bigint, dtype: DType): string {
  const unit = unitOf(dtype);
  if (unit === "Y" || unit === "M") return `${ticks} ${unit === "Y" ? "years" : "months"}`;
  if (ticks < 0n) return `-${formatDuration(-ticks, dtype)}`;
  const [seconds, decimals] = inSeconds(ticks, dtype);
  const days = `${seconds / DAY} ${seconds / DAY === 1n ? "day" : "days"}`;
  if (unit === "D" || unit === "W") return days;
  return `${seconds < DAY ? "" : `${days} `}${clock(Number(seconds % DAY))}${decimals}`;
}

/** A zone's offset from UTC at a moment, such as `+09:00`, if it is known and in whole minutes. */
function offsetAt(date: Date, zone: string): string | undefined {
  const OFFSET = /[+-]\d\d:\d\d$/;
  if (OFFSET.test(zone)) return zone;
  try {
    const text = date.toLocaleString("en-US", { timeZone: zone, timeZoneName: "longOffset" });
    return text.endsWith("GMT") ? "+00:00" : OFFSET.exec(text)?.[0];
  } catch {
    // The browser does not know the zone. The time is then shown in UTC, and marked so.
    return undefined;
  }
}

function millisecondsAhead(offset = "+00:00"): number {
  const minutes = 60 * Number(offset.slice(1, 3)) + Number(offset.slice(4));
  return 60_000 * (offset.startsWith("-") ? -minutes : minutes);
}

/** ISO 8601. A time that has a zone is shown as its clocks show it, with their offset. */
export function formatDatetime(ticks: bigint, dtype: DType, zone?: string): string {
  const unit = unitOf(dtype);
  if (unit === "Y") return `${1970n + ticks}`;
  const [seconds, decimals] = inSeconds(ticks, dtype);
  const moment = new Date(unit === "M" ? Date.UTC(1970, Number(ticks)) : Number(seconds) * 1000);
  const offset = zone && zone !== "UTC" ? offsetAt(moment, zone) : undefined;
  const shown = new Date(moment.getTime() + millisecondsAhead(offset));
  if (!unit || Number.isNaN(shown.getTime())) return `${ticks} ${unit}`;
  const [day = "", time = ""] = shown.toISOString().split("T");
  if (unit === "M") return day.slice(0, -3);
  if (unit === "D" || unit === "W") return day;
  return `${day}T${time.slice(0, 8)}${decimals}${zone ? (offset ?? "Z") : ""}`;
}
