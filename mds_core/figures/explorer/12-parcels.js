// Opens what parcels.py packs.

const DIGEST_LENGTH = 32;
const ARRAYS = { i4: Int32Array, f4: Float32Array, f8: Float64Array };

const digestOf = (bytes) => new TextDecoder().decode(bytes.subarray(0, DIGEST_LENGTH));

function bytesOf(base64) {
  const letters = atob(base64);
  return new Uint8Array(letters.length).map((_, at) => letters.charCodeAt(at));
}

function unpack(text, arrays) {
  // The copy starts at the start of its buffer, as the arrays' alignment needs.
  const { buffer } = new Uint8Array(arrays);
  const revive = (_, value) => (value?.$array ? new ARRAYS[value.$array](buffer, value.start, value.length) : value);
  // Reviving is slow, and a list of labels needs none.
  return JSON.parse(text, text.includes('"$array"') ? revive : undefined);
}

function unpackBytes(bytes) {
  const first = DIGEST_LENGTH + 4;
  const end = first + new DataView(bytes.buffer, bytes.byteOffset).getUint32(DIGEST_LENGTH, true);
  return unpack(new TextDecoder().decode(bytes.subarray(first, end)), bytes.subarray(end));
}

// Holds the parcels that the last brief named, and opens each once, when it is first needed.
class Shelf {
  held = new Map();

  // `find` gives a function that opens a digest's parcel. Nothing changes unless all have arrived.
  stock(brief, find) {
    const digests = [...Object.values(brief.parcels), ...brief.details].filter(Boolean);
    const entries = digests.map((digest) => [digest, this.held.get(digest) ?? { open: find(digest) }]);
    if (!entries.every(([, entry]) => entry.open)) return false;
    this.held = new Map(entries);
    return true;
  }

  // Keeps to the parcels of this moment, whatever is stocked later.
  get opener() {
    const { held } = this;
    return (digest) => digest && (held.get(digest).content ??= held.get(digest).open());
  }
}
