(* BLAKE2b without a key: RFC 7693. *)

let block_size = 128

let initial_words =
  [| 0x6A09E667F3BCC908L; 0xBB67AE8584CAA73BL; 0x3C6EF372FE94F82BL; 0xA54FF53A5F1D36F1L;
     0x510E527FADE682D1L; 0x9B05688C2B3E6C1FL; 0x1F83D9ABFB41BD6BL; 0x5BE0CD19137E2179L |]

(* The order in which each round takes the block's words, with `a` for 0. *)
let schedule =
  [| "abcdefghijklmnop"; "okeijpngbmaclhfd"; "limafcpnkodghbje"; "hjdbnmlocgfkeapi"; "jafhcekpoblmgidn";
     "cmgkalidenhfpobj"; "mfbponekahgdjcil"; "nlhombdjfapeigck"; "gpojldaimcnhbekf"; "kciehgbfpljodmna" |]

let rotate_right x count = Int64.logor (Int64.shift_right_logical x count) (Int64.shift_left x (64 - count))

(* `total` counts the bytes up to the end of this block, without the padding. *)
let compress state block ~total ~is_last =
  let words = Array.init 16 (fun i -> String.get_int64_le block (8 * i)) and v = Array.append state initial_words in
  v.(12) <- Int64.logxor v.(12) (Int64.of_int total);
  if is_last then v.(14) <- Int64.lognot v.(14);
  let half_mix a b c d word first second =
    v.(a) <- Int64.add (Int64.add v.(a) v.(b)) word;
    v.(d) <- rotate_right (Int64.logxor v.(d) v.(a)) first;
    v.(c) <- Int64.add v.(c) v.(d);
    v.(b) <- rotate_right (Int64.logxor v.(b) v.(c)) second
  in
  for round = 0 to 11 do
    let word i = words.(Char.code schedule.(round mod 10).[i] - Char.code 'a') in
    (* The four columns of `v` as a square, and then its four diagonals. *)
    for step = 0 to 7 do
      let cell row = (4 * row) + ((step + (step / 4 * row)) mod 4) in
      half_mix (cell 0) (cell 1) (cell 2) (cell 3) (word (2 * step)) 32 24;
      half_mix (cell 0) (cell 1) (cell 2) (cell 3) (word ((2 * step) + 1)) 16 63
    done
  done;
  Array.mapi_inplace (fun i word -> Int64.logxor word (Int64.logxor v.(i) v.(i + 8))) state

let digest length text =
  let state = Array.copy initial_words and size = String.length text in
  state.(0) <- Int64.logxor state.(0) (Int64.of_int (0x01010000 + length));
  let last = max 0 (size - 1) / block_size in
  for i = 0 to last do
    let count = min block_size (size - (i * block_size)) in
    let block = String.sub text (i * block_size) count ^ String.make (block_size - count) '\000' in
    compress state block ~total:((i * block_size) + count) ~is_last:(i = last)
  done;
  String.init length (fun i -> Char.chr (Int64.to_int (Int64.shift_right state.(i / 8) (i mod 8 * 8)) land 255))
