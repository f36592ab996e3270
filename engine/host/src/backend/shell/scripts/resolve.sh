# shellcheck shell=sh
# Following links, for reads and writes.

# PATH: sets _cv_real to the path with every link resolved, and _cv_gap if a folder on the way is
# missing. Fails for a circle, and with 76 for a link that cannot be read. No two `readlink -f` agree.
_cv_resolve() {
    case $1 in '') return 1 ;; /*) _cv_rest=$1/ ;; *) _cv_rest=$PWD/$1/ ;; esac
    _cv_real='' _cv_gap='' _cv_links=0
    while [ -n "$_cv_rest" ]; do
        _cv_name=${_cv_rest%%/*} _cv_rest=${_cv_rest#*/}
        case $_cv_name in '' | .) continue ;; ..) _cv_real=${_cv_real%/*}; continue ;; esac
        if [ -L "$_cv_real/$_cv_name" ]; then
            [ $((_cv_links += 1)) -le 40 ] || return 1
            _cv_text=$(readlink "$_cv_real/$_cv_name" && echo .) || return 76
            case $_cv_text in /*) _cv_real='' ;; esac
            _cv_rest=${_cv_text%??}/$_cv_rest
        else
            _cv_real=$_cv_real/$_cv_name
            case $_cv_rest in *[!/]*) [ -d "$_cv_real" ] || _cv_gap=1 ;; esac
        fi
    done
    _cv_real=${_cv_real:-/}
}
