/* The parser's messages ask OCaml's runtime about the terminal. Under Miser, these say that there is none. */
long caml_sys_isatty(void) { return 0; }
long caml_terminfo_rows(void) { return -1; }
