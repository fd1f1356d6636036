// The formats of ajv-formats by name. Its public entry would load ajv, which most commands never need.
export { fullFormats } from "ajv-formats/dist/formats.js";
