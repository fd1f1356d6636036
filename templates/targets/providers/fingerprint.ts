function mix(hash: number, unit: number, multiplier: number): number {
  const product = Math.imul(hash ^ unit, multiplier);
  return product ^ (product >>> 15);
}

/** Engines print a number that fits 31 bits several times faster than a larger one. */
const hexOf = (hash: number) => (hash >>> 1).toString(16).padStart(8, "0");

/** 124 bits, from four multiplicative hashes. It only tells texts apart, and keeps no secret. */
export function fingerprint(text: string): string {
  let [a, b, c, d] = [1, 2, 3, 4];
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    a = mix(a, unit, 0x9e3779b1);
    b = mix(b, unit, 0x85ebca77);
    c = mix(c, unit, 0xc2b2ae3d);
    d = mix(d, unit, 0x27d4eb2f);
  }
  return hexOf(a) + hexOf(b) + hexOf(c) + hexOf(d);
}
