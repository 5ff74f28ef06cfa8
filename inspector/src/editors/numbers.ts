// Numbers as text, and colours and rotations as people prefer to see them.

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const DEGREES = 180 / Math.PI;

/** The fewest digits that give the same 32-bit float. */
export function formatFloat(value: number): string {
  for (let digits = 1; digits < 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === Math.fround(value)) {
      return String(short);
    }
  }
  return String(Number(value.toPrecision(9)));
}

export function parseDecimal(text: string): number {
  if (!DECIMAL.test(text.trim())) {
    throw new Error(`“${text}” is not a number`);
  }
  return Number(text);
}

/** Never goes through a double, which would round beyond 2^53. */
export function parseWhole(text: string): bigint {
  if (!/^[+-]?\d+$/.test(text.trim())) {
    throw new Error(`“${text}” is not a whole number`);
  }
  const whole = BigInt(text.trim());
  if (BigInt.asIntN(64, whole) !== whole) {
    throw new Error(`${whole} does not fit in 64 bits`);
  }
  return whole;
}

/** Linear RGB as the sRGB "#rrggbb" that browsers use. */
export function toHex(color: readonly number[]): string {
  const bytes = color.slice(0, 3).map((lane) => {
    const linear = Math.min(Math.max(lane, 0), 1);
    const curved = linear <= 0.0031308 ? linear * 12.92 : 1.055 * linear ** (1 / 2.4) - 0.055;
    return Math.round(curved * 255);
  });
  return `#${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

export function fromHex(hex: string): number[] {
  return [1, 3, 5].map((start) => {
    const curved = Number.parseInt(hex.slice(start, start + 2), 16) / 255;
    const linear = curved <= 0.04045 ? curved / 12.92 : ((curved + 0.055) / 1.055) ** 2.4;
    return Number(linear.toPrecision(4));
  });
}

/** Degrees about x, y and z. The turns are yaw (y), then pitch (x), then roll (z). */
export function toAngles(quaternion: readonly number[]): number[] {
  const length = Math.hypot(...quaternion) || 1;
  const [x = 0, y = 0, z = 0, w = 1] = quaternion.map((lane) => lane / length);
  const sinPitch = 2 * (w * x - y * z);
  // Looking straight up or down, roll and yaw are the same turn.
  const angles =
    Math.abs(sinPitch) > 0.9999999
      ? [
          (Math.sign(sinPitch) * Math.PI) / 2,
          Math.atan2(2 * (w * y - x * z), 1 - 2 * (y * y + z * z)),
          0,
        ]
      : [
          Math.asin(sinPitch),
          Math.atan2(2 * (x * z + w * y), 1 - 2 * (x * x + y * y)),
          Math.atan2(2 * (x * y + w * z), 1 - 2 * (x * x + z * z)),
        ];
  return angles.map((angle) => Number((angle * DEGREES).toFixed(3)));
}

export function fromAngles(angles: readonly number[]): number[] {
  const halves = angles.map((angle) => angle / DEGREES / 2);
  const [sinX = 0, sinY = 0, sinZ = 0] = halves.map(Math.sin);
  const [cosX = 1, cosY = 1, cosZ = 1] = halves.map(Math.cos);
  return [
    sinX * cosY * cosZ + cosX * sinY * sinZ,
    cosX * sinY * cosZ - sinX * cosY * sinZ,
    cosX * cosY * sinZ - sinX * sinY * cosZ,
    cosX * cosY * cosZ + sinX * sinY * sinZ,
  ].map((lane) => Number(lane.toFixed(9)));
}
