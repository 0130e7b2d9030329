(* Nested functions hand on their many captures in shared blocks. *)
let ( let* ) x f = f x
let g k = let* v0 = k + 0 in let* v1 = k + 1 in let* v2 = k + 2 in let* v3 = k + 3 in let* v4 = k + 4 in let*
v5 = k + 5 in let* v6 = k + 6 in let* v7 = k + 7 in let* v8 = k + 8 in let* v9 = k + 9 in let* v10 = k + 10
in let* v11 = k + 11 in let* v12 = k + 12 in let* v13 = k + 13 in let* v14 = k + 14 in let* v15 = k + 15 in
let* v16 = k + 16 in let* v17 = k + 17 in let* v18 = k + 18 in let* v19 = k + 19 in let* v20 = k + 20 in let*
v21 = k + 21 in let* v22 = k + 22 in let* v23 = k + 23 in let* v24 = k + 24 in let* v25 = k + 25 in let* v26
= k + 26 in let* v27 = k + 27 in let* v28 = k + 28 in let* v29 = k + 29 in let* v30 = k + 30 in let* v31 = k
+ 31 in let* v32 = k + 32 in let* v33 = k + 33 in let* v34 = k + 34 in let* v35 = k + 35 in let* v36 = k + 36
in let* v37 = k + 37 in let* v38 = k + 38 in let* v39 = k + 39 in let* v40 = k + 40 in let* v41 = k + 41 in
let* v42 = k + 42 in let* v43 = k + 43 in let* v44 = k + 44 in let* v45 = k + 45 in let* v46 = k + 46 in let*
v47 = k + 47 in let* v48 = k + 48 in let* v49 = k + 49 in let* v50 = k + 50 in let* v51 = k + 51 in let* v52
= k + 52 in let* v53 = k + 53 in let* v54 = k + 54 in let h54 () = v0 + v1 + v2 + v3 + v4 + v5 + v6 + v7 + v8
+ v9 + v10 + v11 + v12 + v13 + v14 + v15 + v16 + v17 + v18 + v19 + v20 + v21 + v22 + v23 + v24 + v25 + v26 +
v27 + v28 + v29 + v30 + v31 + v32 + v33 + v34 + v35 + v36 + v37 + v38 + v39 + v40 + v41 + v42 + v43 + v44 +
v45 + v46 + v47 + v48 + v49 + v50 + v51 + v52 + v53 in let* v55 = k + 55 in let* v56 = k + 56 in let* v57 = k
+ 57 in let* v58 = k + 58 in let* v59 = k + 59 in let* v60 = k + 60 in let* v61 = k + 61 in let* v62 = k + 62
in let* v63 = k + 63 in let* v64 = k + 64 in let* v65 = k + 65 in let* v66 = k + 66 in let* v67 = k + 67 in
let* v68 = k + 68 in let* v69 = k + 69 in let* v70 = k + 70 in let* v71 = k + 71 in let* v72 = k + 72 in let*
v73 = k + 73 in let* v74 = k + 74 in let* v75 = k + 75 in let* v76 = k + 76 in let* v77 = k + 77 in let* v78
= k + 78 in let* v79 = k + 79 in let* v80 = k + 80 in let* v81 = k + 81 in let* v82 = k + 82 in let* v83 = k
+ 83 in let* v84 = k + 84 in let* v85 = k + 85 in let* v86 = k + 86 in let* v87 = k + 87 in let* v88 = k + 88
in let* v89 = k + 89 in let* v90 = k + 90 in let* v91 = k + 91 in let* v92 = k + 92 in let* v93 = k + 93 in
let* v94 = k + 94 in let* v95 = k + 95 in let* v96 = k + 96 in let* v97 = k + 97 in let* v98 = k + 98 in let*
v99 = k + 99 in let* v100 = k + 100 in let* v101 = k + 101 in let* v102 = k + 102 in let* v103 = k + 103 in
let* v104 = k + 104 in let* v105 = k + 105 in let* v106 = k + 106 in let* v107 = k + 107 in let* v108 = k +
108 in let* v109 = k + 109 in let h109 () = v0 + v1 + v2 + v3 + v4 + v5 + v6 + v7 + v8 + v9 + v10 + v11 + v12
+ v13 + v14 + v15 + v16 + v17 + v18 + v19 + v20 + v21 + v22 + v23 + v24 + v25 + v26 + v27 + v28 + v29 + v30 +
v31 + v32 + v33 + v34 + v35 + v36 + v37 + v38 + v39 + v40 + v41 + v42 + v43 + v44 + v45 + v46 + v47 + v48 +
v49 + v50 + v51 + v52 + v53 + v54 + v55 + v56 + v57 + v58 + v59 + v60 + v61 + v62 + v63 + v64 + v65 + v66 +
v67 + v68 + v69 + v70 + v71 + v72 + v73 + v74 + v75 + v76 + v77 + v78 + v79 + v80 + v81 + v82 + v83 + v84 +
v85 + v86 + v87 + v88 + v89 + v90 + v91 + v92 + v93 + v94 + v95 + v96 + v97 + v98 + v99 + v100 + v101 + v102
+ v103 + v104 + v105 + v106 + v107 + v108 in let* v110 = k + 110 in let* v111 = k + 111 in let* v112 = k +
112 in let* v113 = k + 113 in let* v114 = k + 114 in let* v115 = k + 115 in let* v116 = k + 116 in let* v117
= k + 117 in let* v118 = k + 118 in let* v119 = k + 119 in let* v120 = k + 120 in let* v121 = k + 121 in let*
v122 = k + 122 in let* v123 = k + 123 in let* v124 = k + 124 in let* v125 = k + 125 in let* v126 = k + 126 in
let* v127 = k + 127 in let* v128 = k + 128 in let* v129 = k + 129 in 0*v0 + 1*v1 + 2*v2 + 3*v3 + 4*v4 + 5*v5
+ 6*v6 + 7*v7 + 8*v8 + 9*v9 + 10*v10 + 11*v11 + 12*v12 + 13*v13 + 14*v14 + 15*v15 + 16*v16 + 17*v17 + 18*v18
+ 19*v19 + 20*v20 + 21*v21 + 22*v22 + 23*v23 + 24*v24 + 25*v25 + 26*v26 + 27*v27 + 28*v28 + 29*v29 + 30*v30 +
31*v31 + 32*v32 + 33*v33 + 34*v34 + 35*v35 + 36*v36 + 37*v37 + 38*v38 + 39*v39 + 40*v40 + 41*v41 + 42*v42 +
43*v43 + 44*v44 + 45*v45 + 46*v46 + 47*v47 + 48*v48 + 49*v49 + 50*v50 + 51*v51 + 52*v52 + 53*v53 + 54*v54 +
55*v55 + 56*v56 + 57*v57 + 58*v58 + 59*v59 + 60*v60 + 61*v61 + 62*v62 + 63*v63 + 64*v64 + 65*v65 + 66*v66 +
67*v67 + 68*v68 + 69*v69 + 70*v70 + 71*v71 + 72*v72 + 73*v73 + 74*v74 + 75*v75 + 76*v76 + 77*v77 + 78*v78 +
79*v79 + 80*v80 + 81*v81 + 82*v82 + 83*v83 + 84*v84 + 85*v85 + 86*v86 + 87*v87 + 88*v88 + 89*v89 + 90*v90 +
91*v91 + 92*v92 + 93*v93 + 94*v94 + 95*v95 + 96*v96 + 97*v97 + 98*v98 + 99*v99 + 100*v100 + 101*v101 +
102*v102 + 103*v103 + 104*v104 + 105*v105 + 106*v106 + 107*v107 + 108*v108 + 109*v109 + 110*v110 + 111*v111 +
112*v112 + 113*v113 + 114*v114 + 115*v115 + 116*v116 + 117*v117 + 118*v118 + 119*v119 + 120*v120 + 121*v121 +
122*v122 + 123*v123 + 124*v124 + 125*v125 + 126*v126 + 127*v127 + 128*v128 + 129*v129 + h54 () + List.hd
(List.map h109 [()])
let () = print_int (g (Sys.opaque_identity 3))
