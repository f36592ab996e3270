ay: {test.nop: []}
ax: {test.nop: []}
fy: {test.nop: [order: 1]}
ez: {test.nop: [watch: [gz]]}
az: {test.nop: []}
dz: {test.nop: [require: [ex]]}
ex: {test.nop: []}
cw: {test.nop: [require: [gz]]}
gw: {test.nop: []}
bw: {test.nop: [onchanges: [bx, dx], order: last]}
gy: {test.nop: [watch: [ax], order: 1]}
cz: {test.nop: [require: [aw], order: 5]}
gz: {test.nop: []}
dw: {test.nop: [order: last]}
fw: {test.nop: [order: last]}
aw: {test.nop: [require: [gz]]}
ey: {test.nop: [require: [cw], order: last]}
bx: {test.nop: []}
fx: {test.nop: [order: 1]}
cx: {test.nop: [onchanges: [fy, cw]]}
bz: {test.nop: []}
fz: {test.nop: []}
dx: {test.nop: [onchanges: [gx, ez]]}
gx: {test.nop: []}
