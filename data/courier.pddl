; A van carries parcels between places. It holds any number of them.
(define (domain courier)
  (:requirements :strips :typing)
  (:types place parcel)
  (:predicates
    (road ?from ?to - place)
    (van-at ?here - place)
    (at ?p - parcel ?here - place)
    (loaded ?p - parcel))

  (:action drive
    :parameters (?from ?to - place)
    :precondition (and (van-at ?from) (road ?from ?to))
    :effect (and (not (van-at ?from)) (van-at ?to)))

  (:action load
    :parameters (?p - parcel ?here - place)
    :precondition (and (van-at ?here) (at ?p ?here))
    :effect (and (not (at ?p ?here)) (loaded ?p)))

  (:action unload
    :parameters (?p - parcel ?here - place)
    :precondition (and (van-at ?here) (loaded ?p))
    :effect (and (not (loaded ?p)) (at ?p ?here))))
