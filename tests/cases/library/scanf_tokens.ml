(* Each conversion of Scanf on inputs at its edges: what it reads, what it leaves, and how it fails. *)
let each format show inputs =
  inputs
  |> List.iter (fun input ->
         let source = Scanf.Scanning.from_string input in
         let answer = try Scanf.bscanf source format show with failure -> Printexc.to_string failure in
         Scanf.bscanf source "%n%l%N%[\000-\255]"
           (Printf.printf "%s on %S: %s at %d, line %d, token %d, before %S\n" (string_of_format format) input answer))

let float = Printf.sprintf "%h"
let two = Printf.sprintf "%S %S"

let () =
  each "%i" string_of_int [ "0x1_f"; "-0b12"; "0o8"; "017"; "+"; "" ];
  each "%2i" string_of_int [ "0x1"; "-12"; "1_2" ];
  each "%Lu" Int64.to_string [ "18446744073709551615"; "-1" ];
  each "%6.2f" float [ "1.2345"; "1e"; ".5e1"; "-."; "123456789"; "1._5" ];
  each "%h" float [ "0x1.8p1"; "-0X.8"; "NaN"; "infinity"; "inf"; "1.0"; "0x1p" ];
  each "%F" float [ "0."; "0x1"; "1_0e2"; "nan" ];
  each "%B" string_of_bool [ "true"; "falsely"; "tru e"; "yes" ];
  each "%C" Char.escaped [ "'a'"; "'\\065'"; "'\\x4g'"; "'\\300'"; "'\\q'"; "'ab'"; "'" ];
  each "%S" String.escaped [ "\"a\\\r\n  b\""; "\"a\\tb"; "a" ];
  each "%s@,%s" two [ "a b,c"; "ab" ];
  each "%2s@:%s" two [ "ab:c"; "a:b" ];
  each "%[a-c]@;%s" two [ "ab;c"; "abd" ];
  each "%[]%%^-]%[^]a]" two [ "]%-^b]" ];
  each "%s@%%%s" two [ "50%off" ];
  each "%s@[<b>%s" two [ "x[<b>y" ];
  each "a\n %0c%!" Char.escaped [ "a\r\n\t b"; "a b" ];
  each "%(%d%)" (fun format n -> string_of_format format ^ string_of_int n) [ "\"<%x>\"<ff>" ];
  let pair source = Scanf.bscanf source "(%d,%f)" (fun n x -> (n, x)) in
  Scanf.sscanf "(1,2.5) (3,4)" "%_r %r" pair pair (fun (n, x) -> Printf.printf "%d %g\n" n x)
