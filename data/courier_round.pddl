;   farm - depot - market - school
;            |       |
;           mill - harbour
(define (problem round)
  (:domain courier)
  (:objects
    depot farm market school mill harbour - place
    eggs flour books fish - parcel)
  (:init
    (road farm depot) (road depot farm)
    (road depot market) (road market depot)
    (road market school) (road school market)
    (road depot mill) (road mill depot)
    (road mill harbour) (road harbour mill)
    (road market harbour) (road harbour market)
    (van-at depot)
    (at eggs farm) (at flour mill) (at books harbour) (at fish harbour))
  (:goal (and (at eggs market) (at flour farm) (at books school) (at fish market))))
