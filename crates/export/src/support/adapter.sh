#!/bin/sh
# Makes a checker or an interactor that was written for another system an ICPC output validator.
#
#     run INPUT ANSWER FEEDBACK_FOLDER/ [--group NAME] [--worth POINTS] [--partial] < OUTPUT
#
# It exits with 42 to accept, with 43 to reject, and with 1 if the checker itself fails.
# With --partial, a test may earn part of its worth. Otherwise anything less than all of it is rejected.
# shellcheck disable=SC2034,SC2154
here=$(dirname "$0") input=$1 answer=$2 feedback=${3%/}
group='' worth=1 is_partial=false
shift 3
while [ $# -gt 0 ]; do
    case $1 in
    --group) group=$2 && shift ;;
    --worth) worth=$2 && shift ;;
    --partial) is_partial=true ;;
    esac
    shift
done

# SETTINGS

output=$feedback/output.tmp said=$feedback/said.tmp score=$feedback/score.tmp
LC_NUMERIC=C
export LC_NUMERIC

finish() {
    [ -s "$said" ] && tail -c 20000 "$said" >>"$feedback/judgemessage.txt"
    rm -f "$output" "$said" "$score"
    # Judges expect a validator that accepts to outlive the program.
    if [ "$1" = 42 ] && $has_interactor; then
        exec >/dev/null
        cat
    fi
    exit "$1"
}

# Prints the share of the test that a testlib program gave, from its exit code and its message.
testlib_share() {
    tail -c 65536 "$said" | awk -v code="$1" -v whole="$whole" -v points="$points" -v worth="$worth" '
        /^partially correct \([0-9]+\)/ {
            n = substr($3, 2) + 0
            if (n % 256 == code || (n + 50) % 256 == code) part = n / whole
        }
        /^points [-+0-9.]/ { given = $2 + 0 }
        /^(wrong answer|wrong output format)/ { is_wrong = 1 }
        /^FAIL/ { has_failed = 1 }
        /^(Traceback \(most recent call last\)|SyntaxError: |Exception in thread "|Node\.js v|goroutine )/ { has_crashed = 1 }
        END {
            if (is_wrong && (code == 1 || code == 2 || code == 4 || code == 5)) print 0
            else if (has_failed && (code == 3 || code == 6)) exit
            else if (part != "") printf "%.12g\n", part
            else if (code == 0) print 1
            else if (code == 7 && given != "") {
                if (points == "points") given = given >= worth && given > 0 ? 1 : worth > 0 ? given / worth : 0
                else if (points == "percent" || given > 1) given /= 100
                printf "%.12g\n", given
            } else if (!has_crashed && (code == 1 || code == 2 || code == 4 || code == 8)) print 0
        }'
}

# Does the same for an ICPC validator, and takes its score files away.
icpc_share() {
    if [ "$1" = 43 ]; then
        echo 0
    elif [ "$1" != 42 ]; then
        :
    elif [ -f "$feedback/score_multiplier.txt" ]; then
        cat "$feedback/score_multiplier.txt"
    elif [ -f "$feedback/score.txt" ]; then
        awk -v worth="$worth" '{ printf "%.12g\n", ($1 >= worth ? 1 : $1 / worth); exit }' "$feedback/score.txt"
    else
        echo 1
    fi
    rm -f "$feedback/score.txt" "$feedback/score_multiplier.txt"
}

# Ends the run unless $share is a number above 0 and at most 1.
require_credit() {
    [ "$share" = 1 ] && return
    case $(echo "$share" | awk '$1 ~ /^[-+]?[0-9.]+([eE][-+]?[0-9]+)?$/ { print ($1 < 0 || $1 > 1 ? "" : $1 == 0 ? "none" : $1 == 1 ? "all" : "some"); exit }') in
    all) share=1 ;;
    some) $is_partial || finish 43 ;;
    none) finish 43 ;;
    *) finish 1 ;;
    esac
}

share=1
if $has_interactor; then
    # A program that exits early must not kill the interactor.
    trap '' PIPE
    : >"$output"
    if [ "$protocol" = icpc ]; then
        interactor "$input" "$answer" "$feedback/" 2>"$said"
        share=$(icpc_share $?)
    else
        interactor "$input" "$output" "$answer" 2>"$said"
        share=$(testlib_share $?)
    fi
    require_credit
else
    cat >"$output"
fi

# Each pass but the last gets the output of the one before. The checker sees the first input.
if [ "$passes" -gt 1 ]; then
    [ -f "$feedback/passes" ] || cp "$input" "$feedback/first.in"
    echo >>"$feedback/passes"
    if [ "$(wc -l <"$feedback/passes")" -lt "$passes" ]; then
        cp "$output" "$feedback/nextpass.in"
        finish 42
    fi
    input=$feedback/first.in
fi

if $has_checker; then
    earlier=$share share=''
    case $protocol in
    testlib)
        with_group_arguments "$input" "$output" "$answer" >>"$feedback/judgemessage.txt" 2>"$said" </dev/null
        share=$(testlib_share $?)
        ;;
    icpc)
        checker "$input" "$answer" "$feedback/" <"$output" >"$said" 2>&1
        share=$(icpc_share $?)
        ;;
    cms) checker "$input" "$answer" "$output" >"$score" 2>"$said" </dev/null && share=$(head -n 1 "$score") ;;
    lemon) checker "$input" "$output" "$answer" 100 "$score" "$said" </dev/null && share=$(awk '{ print $1 / 100; exit }' "$score") ;;
    esac
    require_credit
    [ "$share" = 1 ] && share=$earlier
fi

if [ ! -f "$feedback/nextpass.in" ]; then
    case $score_file in
    score.txt) echo "$share" | awk -v worth="$worth" '{ printf "%.12g\n", $1 * worth; exit }' >"$feedback/$score_file" ;;
    score_multiplier.txt) $is_partial && echo "$share" >"$feedback/$score_file" ;;
    esac
fi
finish 42
