(* Signal processing: a Fourier transform on complex records, a float filter, and a checksum in Int32. *)

type complex = { re : float; im : float }

let ( +: ) a b = { re = a.re +. b.re; im = a.im +. b.im }
let ( -: ) a b = { re = a.re -. b.re; im = a.im -. b.im }
let ( *: ) a b = { re = (a.re *. b.re) -. (a.im *. b.im); im = (a.re *. b.im) +. (a.im *. b.re) }
let magnitude z = sqrt ((z.re *. z.re) +. (z.im *. z.im))

let reverse_bits bits index =
  let rec go count rest result = if count = 0 then result else go (count - 1) (rest lsr 1) ((2 * result) lor (rest land 1)) in
  go bits index 0

let transform bits samples =
  let size = 1 lsl bits in
  let data = Array.init size (fun i -> { re = samples.(reverse_bits bits i); im = 0.0 }) in
  for level = 0 to bits - 1 do
    let half = 1 lsl level in
    let angle = -.Float.pi /. float half in
    let turn = { re = cos angle; im = sin angle } in
    for block = 0 to (size / (2 * half)) - 1 do
      let twiddle = ref { re = 1.0; im = 0.0 } in
      for i = 2 * half * block to (2 * half * block) + half - 1 do
        let even = data.(i) and odd = !twiddle *: data.(i + half) in
        data.(i) <- even +: odd;
        data.(i + half) <- even -: odd;
        twiddle := !twiddle *: turn
      done
    done
  done;
  data

let convolve kernel samples =
  let size = Array.length samples in
  Array.init size (fun i ->
      let sum = ref 0.0 in
      Array.iteri (fun k weight -> sum := !sum +. (weight *. samples.((i + k) land (size - 1)))) kernel;
      !sum)

let crc_table =
  Array.init 256 (fun byte ->
      let crc = ref (Int32.of_int byte) in
      for _ = 1 to 8 do
        let shifted = Int32.shift_right_logical !crc 1 in
        crc := if Int32.logand !crc 1l = 0l then shifted else Int32.logxor shifted 0xEDB88320l
      done;
      !crc)

let crc32 crc bytes =
  let crc = ref crc in
  for i = 0 to Bytes.length bytes - 1 do
    let index = (Int32.to_int !crc lxor Char.code (Bytes.get bytes i)) land 255 in
    crc := Int32.logxor crc_table.(index) (Int32.shift_right_logical !crc 8)
  done;
  !crc

let () =
  let bits = 11 in
  let kernel = Array.init 32 (fun k -> float (1 + min k (31 - k)) /. 272.0) in
  let crc = ref (-1l) and peaks = ref 0 in
  for frame = 1 to 600 do
    let period = 40 + (frame mod 50) in
    let wave = Array.init (1 lsl bits) (fun i -> float (i mod period) /. float period -. 0.5) |> convolve kernel in
    let spectrum = Array.map magnitude (transform bits wave) in
    let peak = ref 1 in
    for bin = 2 to (Array.length spectrum / 2) - 1 do
      if spectrum.(bin) > spectrum.(!peak) then peak := bin
    done;
    peaks := !peaks + !peak;
    crc := crc32 !crc (Bytes.init (1 lsl bits) (fun i -> Char.chr (128 + truncate (wave.(i) *. 200.0))))
  done;
  Printf.printf "peaks %d, checksum %08lx\n" !peaks !crc
