/**
 * Everyday words for what sites say more formally, a group to a line. Korean and Japanese need them most: people ask
 * with a native verb, and pages answer with a noun from Chinese or English.
 */
export const synonyms = `
  delete remove erase
  change edit modify update
  create add build generate
  show display
  stop prevent block
  disable deactivate
  enable activate
  find search
  check verify validate
  error problem fail crash
  fix troubleshoot repair
  picture image photo
  price cost fee pricing
  buy purchase order
  shipping delivery
  login signin authenticate
  signup register
  setting configure preference option
  folder directory
  fast speed slow performance
  several multiple
  own custom customize
  sort order
  mail email
  link url
  save store
  combine merge join

  지우다 없애다 빼다 삭제 제거
  바꾸다 고치다 변경 수정 편집
  만들다 생성 작성
  넣다 달다 붙이다 삽입 추가
  보이다 보여주다 나오다 나타나다 표시
  숨기다 감추다 가리다
  찾다 검색
  끄다 해제 비활성
  켜다 활성
  막다 잠그다 방지 보호 차단
  옮기다 이동
  합치다 병합 결합 통합
  나누다 쪼개다 분할 분리
  묶다 그룹
  돌리다 회전
  고르다 선택
  쓰다 적다 입력
  보내다 전송 발송
  불러오다 가져오다 로드
  구하다 계산
  더하다 합계
  되돌리다 복원 복구 취소
  뽑다 출력 프린트 인쇄
  사다 구매 구입 주문
  가격 요금 비용
  배송 배달 택배
  사진 그림 이미지 그래픽
  글자 글씨 글 문자 텍스트
  글꼴 폰트
  색 색깔 색상
  쪽 페이지
  표 테이블
  칸 셀
  줄 행
  문단 단락
  그래프 차트
  버튼 단추
  라벨 레이블
  에러 오류
  비밀번호 패스워드 암호
  메일 이메일

  消 削除
  変 変更 編集
  探 検索
  買 購入 注文
  値段 価格 料金
  写真 画像`
  .trim()
  .split(/\n+/)
  .map((line) => line.trim().split(' '));
