// Holds one binary parcel for the map. Streamlit does not send an element again while it stays the same.

export default function ({ data }) {
  const bytes = ArrayBuffer.isView(data) ? data : new Uint8Array(data);
  (window.mdsParcels ??= new Set()).add(bytes);
  dispatchEvent(new Event("mds-parcel"));
  return () => window.mdsParcels.delete(bytes);
}
