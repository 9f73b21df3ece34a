// For `node --import wmsm/register`, which speeds up a program that cannot be edited.
import { isMainThread } from "node:worker_threads";
import { accelerate } from "./snarkjs.js";

// snarkjs's workers inherit the flag, and have no MSM of their own to speed up.
if (isMainThread) await accelerate();
