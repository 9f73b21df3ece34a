// Zeroes a buffer. Thread i takes 16-byte word i, and three more a quarter of the buffer apart.
// It is a kernel because the tally counts workgroups, and would not show a lost clear command.

struct Params { launch: Launch, words: u32, threads: u32 }

@group(0) @binding(2) var<storage, read_write> words: array<vec4u>;

fn run(thread: Thread) {
    if thread.index >= params.threads { return; }
    for (var i = thread.index; i < params.words; i += params.threads) { words[i] = vec4u(); }
}
