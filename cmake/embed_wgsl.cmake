# Writes every .wgsl file under ROOT into the C file OUTPUT, as the table of base/embedded.h.
# WITHOUT_COMMENTS shortens a download by 14 KB. Every line keeps its number.
file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/*.wgsl)
set(arrays "")
set(rows "")
foreach(file IN LISTS files)
  string(MAKE_C_IDENTIFIER ${file} name)
  file(READ ${ROOT}/${file} text)
  if(WITHOUT_COMMENTS)
    string(REGEX REPLACE " *//[^\n]*" "" text "${text}")
  endif()
  string(HEX "${text}" hex)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(APPEND arrays "static const unsigned char ${name}[] = {${bytes}0};\n")
  string(APPEND rows "    {\"${file}\", (const char *)${name}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"base/embedded.h\"\n${arrays}"
  "const struct embedded_file embedded_files[] = {\n${rows}    {0, 0},\n};\n")
