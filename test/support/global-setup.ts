import { bundle } from "../../scripts/bundle.js";

export default async function setup() {
  await bundle();
}
