// An application of Semaphore's packages. It is bundled twice: with snarkjs, and with wmsm for it.
import { Group } from "@semaphore-protocol/group";
import { Identity } from "@semaphore-protocol/identity";
import { generateProof, verifyProof } from "@semaphore-protocol/proof";

function vote(artifacts, depth) {
  const identity = new Identity("voter");
  const group = new Group([1n, identity.commitment, 3n]);
  return generateProof(identity, group, "yes", "ballot", depth, artifacts);
}

globalThis.app = { vote, verifyProof };
