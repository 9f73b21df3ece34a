/** Software adapters by name, since some hosts, such as Deno, do not set `isFallbackAdapter`. */
const SOFTWARE = /swiftshader|llvmpipe|basic render|^software /i;

/** The benchmark page asks this before it fetches the library, so this file imports nothing. */
export function isSoftware(info: Partial<GPUAdapterInfo>): boolean {
  const { architecture = "", description = "", isFallbackAdapter } = info;
  return isFallbackAdapter === true || SOFTWARE.test(`${architecture} ${description}`);
}
