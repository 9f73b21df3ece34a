// Brings the next chunk's scalars from host memory while this one is summed. WebGPU has one queue,
// where a copy and a dispatch take turns, so only a kernel can overlap the two.
//
// Thread i of those that start at once moves words i, i + threads, ... Each addition earns it `rate`
// words of credit, and it moves a word whenever it has a whole one. Workgroups start with different
// credit, so that their reads do not all queue on the bus at once.
//
// FETCHES is false where kernels cannot read upload memory. All this then costs no registers.

@group(0) @binding(6) var<storage, read> upload: array<vec4u>;
@group(0) @binding(7) var<storage, read_write> next_scalars: array<vec4u>;

struct Fetch { next: u32, credit: f32, rate: f32, word: vec4u }

fn fetch_start(thread: Thread, additions: u32) -> Fetch {
    let rate = f32(params.fetch_words) / f32(params.threads * additions);
    let first = select(params.fetch_words, thread.index, thread.index < params.threads);
    return Fetch(first, fract(f32(thread.group) * 0.618034), rate, vec4u());
}

fn fetch_is_due(fetch: Fetch) -> bool {
    return FETCHES && fetch.credit >= 1 && fetch.next < params.fetch_words;
}

// An addition goes between these two calls, and the read completes meanwhile.
fn fetch_load(fetch: Fetch) -> Fetch {
    var loaded = Fetch(fetch.next, fetch.credit + fetch.rate, fetch.rate, vec4u());
    if fetch_is_due(loaded) { loaded.word = upload[fetch.next]; }
    return loaded;
}

fn fetch_store(fetch: Fetch) -> Fetch {
    if !fetch_is_due(fetch) { return fetch; }
    next_scalars[fetch.next] = fetch.word;
    return Fetch(fetch.next + params.threads, fetch.credit - 1, fetch.rate, vec4u());
}

// Moves the words that are left when the thread's additions end.
fn fetch_finish(fetch: Fetch) {
    if !FETCHES { return; }
    for (var i = fetch.next; i < params.fetch_words; i += params.threads) { next_scalars[i] = upload[i]; }
}
