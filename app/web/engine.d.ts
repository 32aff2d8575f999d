// What the generated wasm/engine.js exports, for the type checker.

export default function start(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;

export class Engine {
  call(route: string, request: string, file: Uint8Array): string;
}
