dy: {test.nop: [require: [dx, fw]]}
bx: {test.nop: []}
cz: {test.nop: [watch: [bw]]}
gx: {test.nop: [watch: [bx]]}
cx: {test.nop: []}
ey: {test.nop: [require: [dy]]}
az: {test.nop: [require: [gx, ay]]}
gz: {test.nop: [onchanges: [az, gw]]}
by: {test.nop: [require: [gz, bw]]}
dx: {test.nop: []}
ez: {test.nop: []}
fx: {test.nop: [watch: [gw, gx]]}
ax: {test.nop: [require: [bw]]}
aw: {test.nop: []}
fw: {test.nop: []}
gw: {test.nop: [onchanges: [dx, az]]}
ay: {test.nop: []}
fz: {test.nop: [require: [ay]]}
dw: {test.nop: [watch: [dx]]}
fy: {test.nop: []}
bz: {test.nop: []}
bw: {test.nop: []}
dz: {test.nop: [require: [bw]]}
cy: {test.nop: [onchanges: [fy, bx]]}
