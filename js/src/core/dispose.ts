// Where a browser lacks Symbol.dispose, compilers lower `using` to this registered symbol.
(Symbol as { dispose?: symbol }).dispose ??= Symbol.for("Symbol.dispose");
